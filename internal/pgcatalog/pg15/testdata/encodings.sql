SELECT number, pg_encoding_to_char(number) AS name FROM generate_series(0, 41) number
