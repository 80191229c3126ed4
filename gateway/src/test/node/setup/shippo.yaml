upstreams:
  shippo: {preset: shippo}
