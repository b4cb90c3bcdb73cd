CREATE TABLE orders (
  id          BIGINT UNSIGNED NOT NULL,
  customer    VARCHAR(64)     NOT NULL,
  total       DECIMAL(10, 2)  NOT NULL,
  card_number CHAR(16),
  placed_at   DATETIME(3)     NOT NULL,
  PRIMARY KEY (id)
);
