// Package testserver runs real, throw-away servers for tests: PostgreSQL,
// MySQL or MariaDB, and Plumbline itself.
//
// Every server listens on a loopback port that stays reserved for it across
// Stop and Start, and dies with the test process however that ends, so no
// TestMain is needed. Most tests want a database of their own on the server
// that their test binary shares:
//
//	db := testserver.SharedPostgres(t).NewDatabase(t)
//	db.Exec(t, "CREATE TABLE orders (id int PRIMARY KEY)")
//
// A test that stops or configures a server starts its own.
//
// PLUMBLINE_TEST_POSTGRES (15, 18) and PLUMBLINE_TEST_MYSQL (8.0, 8.4, 9,
// mariadb) pick versions. When no such server is installed the test is
// skipped, or fails if CI=true.
package testserver

// Host is the address on which every test server listens.
const Host = "127.0.0.1"

// Login is a user made for one test.
type Login struct {
	Name     string
	Password string
}
