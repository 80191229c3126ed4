upstreams:
  bank:
    url: https://api.bank.example
notify:
  - url: https://app.example/oncegate
    secret: ${NOTIFY_SECRET}
    after: 1m
