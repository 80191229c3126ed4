# yaml-language-server: $schema=oncegate.schema.json
# The smallest useful file. Point the client at http://127.0.0.1:8080/bank instead of the provider.
# Every POST and PATCH with an Idempotency-Key header is sent once, and its answer is replayed.
# Records go to the embedded store, in oncegate-data beside this file.
upstreams:
  bank:
    url: https://api.bank.example
