# Callers on this machine, and the embedded store.
listen: 127.0.0.1:8080
admin:
  listen: 127.0.0.1:9090
  token: ${file:${CREDENTIALS_DIRECTORY:-/etc/oncegate}/admin-token}
store:
  path: /var/lib/oncegate

upstreams:
  bank:
    url: https://api.bank.example
