// Package driver registers the SQLite driver, with the settings that it has no option for.
package driver

/*
// These are SQLite's own, linked in by the driver.
extern int sqlite3_auto_extension(void (*)(void));
extern int sqlite3_config(int, ...);
extern int sqlite3_db_config(void *, int, ...);
enum { SQLITE_CONFIG_MEMSTATUS = 9, SQLITE_DBCONFIG_ENABLE_QPSG = 1007 };

static int keep_plans(void *db, char **error, const void *api) {
	return sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_QPSG, 1, (int *)0);
}

static void tune(void) {
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	sqlite3_auto_extension((void (*)(void))keep_plans);
}
*/
import "C"

import (
	"database/sql"

	"github.com/mattn/go-sqlite3"

	"belfry/app/filter"
)

// Name is the driver's. Its connections have the function glob_matches, which no table, index or trigger may use, since other programs open the file too.
const Name = "belfry"

// By default SQLite compiles a cached statement again whenever its LIMIT is
// bound, or an argument is 0 or 1, which costs several times the query itself.
// With stable plans it never looks at arguments, so a partial index's condition
// must stand in the SQL as written. Memory statistics take a lock that all
// connections share.
//
// Leave SQLITE_CONFIG_STMTJRNL_SPILL at its default of 64 KiB. SQLite also uses it as
// the size of a write, and from 128 KiB on that write fails with "database or disk is full".
func init() {
	C.tune()
	sql.Register(Name, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return conn.RegisterFunc("glob_matches", filter.GlobMatches, true)
	}})
}
