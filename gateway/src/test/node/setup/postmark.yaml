upstreams:
  postmark: {preset: postmark}
