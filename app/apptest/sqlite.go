package apptest

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-sqlite3"

	belfrydriver "belfry/db/driver"
)

// keptConnections are those that a stopped Belfry has left open for the next.
type keptConnections struct {
	mu    sync.Mutex
	byDSN map[string]*sqlite3.SQLiteConn
}

// pool is a db.Pool. It has one connection whatever the size, with room for all of Belfry's statements, so that each is compiled once.
func (k *keptConnections) pool(dsn url.URL, _ int) (*sql.DB, error) {
	options := dsn.Query()
	options.Set("_stmt_cache_size", "2048")
	dsn.RawQuery = options.Encode()
	usual, err := sql.Open(belfrydriver.Name, "")
	if err != nil {
		return nil, err
	}
	defer usual.Close()
	pool := sql.OpenDB(keeper{k, usual.Driver(), dsn.String()})
	pool.SetMaxOpenConns(1)
	return pool, nil
}

func (k *keptConnections) close() (err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// The last connection moves the log into the file, which a reader cannot.
	for _, isReader := range []bool{true, false} {
		for dsn, conn := range k.byDSN {
			if strings.Contains(dsn, "mode=ro") == isReader {
				err = errors.Join(err, conn.Close())
			}
		}
	}
	k.byDSN = nil
	return err
}

// keeper connects with a kept connection if there is one.
type keeper struct {
	kept   *keptConnections
	sqlite driver.Driver
	dsn    string
}

func (k keeper) Driver() driver.Driver { return k.sqlite }

func (k keeper) Connect(context.Context) (driver.Conn, error) {
	k.kept.mu.Lock()
	defer k.kept.mu.Unlock()
	if conn := k.kept.byDSN[k.dsn]; conn != nil {
		delete(k.kept.byDSN, k.dsn)
		return lentConnection{conn, k}, nil
	}
	conn, err := k.Driver().Open(k.dsn)
	if err != nil {
		return nil, err
	}
	return lentConnection{conn.(*sqlite3.SQLiteConn), k}, nil
}

// lentConnection goes back to its keeper when it is closed.
type lentConnection struct {
	*sqlite3.SQLiteConn
	keeper
}

func (c lentConnection) Close() error {
	c.kept.mu.Lock()
	defer c.kept.mu.Unlock()
	if c.kept.byDSN == nil {
		c.kept.byDSN = map[string]*sqlite3.SQLiteConn{}
	}
	c.kept.byDSN[c.dsn] = c.SQLiteConn
	return nil
}

// openBeside opens a database as another program would.
func openBeside(path string) *sql.DB {
	pool, _ := sql.Open("sqlite3", path+"?_busy_timeout=10000&_foreign_keys=on&_synchronous=OFF") // It fails only for an unknown driver.
	return pool
}

// withConnection lends the driver's own connection.
func withConnection(pool *sql.DB, use func(*sqlite3.SQLiteConn) error) error {
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error { return use(raw.(*sqlite3.SQLiteConn)) })
}

// copyDatabase replaces a database with the bytes of another, in one transaction.
func copyDatabase(pool *sql.DB, database []byte) error {
	memory := openBeside(":memory:")
	defer memory.Close()
	// SQLite cannot open a database in memory while these two bytes of its header say that it has a write-ahead log.
	database = slices.Clone(database)
	database[18], database[19] = 1, 1
	return withConnection(memory, func(from *sqlite3.SQLiteConn) error {
		if err := from.Deserialize(database, "main"); err != nil {
			return err
		}
		return withConnection(pool, func(to *sqlite3.SQLiteConn) error {
			backup, err := to.Backup("main", from, "main")
			if err != nil {
				return err
			}
			isDone, err := backup.Step(-1)
			if err == nil && !isDone {
				err = errors.New("the database is too busy to be replaced")
			}
			return errors.Join(err, backup.Finish())
		})
	})
}
