ALTER TABLE orders ADD COLUMN shipped_on DATE;
