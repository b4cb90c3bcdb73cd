# Made by 'millrace import'. Run 'millrace check' on it before 'millrace run'.
name: shop
source:
  endpoint: 127.0.0.1:15991
  keyspace: commerce
  tablet-type: primary
  propagate-new-columns: true
  include-new-tables: true
  # Without --offsets the job begins by appending a copy of every table to its target.
  start: copy
sink:
  url: http://127.0.0.1:8123
  database: analytics
  password: ${env:CLICKHOUSE_PASSWORD}
connect:
  # debezium-version: 3.5 is assumed. From 3.6 on a TIMESTAMP is in ISO 8601.
  source:
    connector.class: io.debezium.connector.vitess.VitessConnector
    topic.prefix: shop
    table.include.list: commerce.orders
    column.exclude.list: commerce.orders.card_number
  sink:
    topics: shop.commerce.orders
    topic2TableMap: shop.commerce.orders=order_changes
transforms:
  # Kafka was here. The converter decides whether the rest get schemas.
  - name: converter
    type: org.apache.kafka.connect.json.JsonConverter
    schemas.enable: false
  - name: flatten
    type: org.apache.kafka.connect.transforms.Flatten$Value

# The source connector's options
# Carried over: name, connector.class, database.hostname, database.port, vitess.keyspace,
#   topic.prefix, table.include.list, column.exclude.list
# Unnecessary: tasks.max (there is no Connect)

# The sink connector's options
# Carried over: hostname, port, database, password, topics, topic2TableMap, value.converter,
#   value.converter.schemas.enable, transforms, transforms.flatten.type
# Unnecessary: name, connector.class (there is no Connect)
