name: shop
source:
  endpoint: 127.0.0.1:15991   # vtgate's gRPC port
  keyspace: commerce
tables:
  - name: orders
    exclude-columns: [card_number]
    partition-by: toYYYYMM(placed_at)
    final-view: true
  - name: customers
    columns: [id, country]
    target: people
  - name: clicks
    mode: log
sink:
  url: http://127.0.0.1:8123
  database: analytics
  password: ${env:CLICKHOUSE_PASSWORD}
