upstreams:
  resend: {preset: resend}
