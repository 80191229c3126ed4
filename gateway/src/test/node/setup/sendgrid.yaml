upstreams:
  sendgrid: {preset: sendgrid}
