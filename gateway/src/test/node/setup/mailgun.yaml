upstreams:
  mailgun: {preset: mailgun}
