// Package datejsontest has tests alone. They compare the date, time, interval and JSON types, and their functions,
// with a real PostgreSQL on generated input. PLUMBLINE_TEST_ROUNDS multiplies how much.
package datejsontest
