// Plumbline tells you, in SQL, where your data infrastructure differs from what you declared.
package main

import "github.com/plumbline-db/plumbline/cmd/plumbline/app"

func main() { app.Main(app.Builtin()) }
