-- A materialized view per table reads from this. It flushes as often as Millrace does.
CREATE TABLE ${database}.queue (${columns})
ENGINE = Kafka
SETTINGS
  kafka_broker_list = '${broker}',
  kafka_topic_list = '${topics}',
  kafka_group_name = '${database}',
  kafka_format = 'JSONEachRow',
  kafka_flush_interval_ms = 500,
  kafka_poll_timeout_ms = 100,
  kafka_consumer_reschedule_ms = 10
