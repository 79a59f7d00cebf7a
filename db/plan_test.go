package db

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These hold a handful of rows, however long Belfry runs.
var smallTables = []string{"connections", "syncs", "oauth_apps", "github_apps", "admitted_orgs", "sqlite_sequence"}

// The statements that may read a table from end to end, by why that does no harm.
var mayScan = map[string][]string{
	"it stops at the first row":              {"selectInboxSize", "selectBadgeVersion", "firstSystemMail", "hasUsers", "hasOtherUsers", "hasTokenLeftovers", "firstBotChange", "selectNamesInThreads"},
	"it takes one step for each webhook":     {"webhookDueTimes", "webhooksWithOrphanNews"},
	"it takes one step for each destination": {"destinationsWithWork", "pruneDestinations"},
	"it serves an administrator's page or notice": {
		"countTroubledDestinations", "activeAdmins", "botMarks", "activeLogins", "orgSummaries", "countTroubledWebhooks", "troubledWebhooks", "webhookDeliveryBacklog", "systemMailBacklog", "deleteSyncNotices",
	},
	"it runs once in a full sync, which reads more than that":                 {"unadmittedForgeAccounts", "requestAllDeepCatchUps"},
	"it takes one step for each default branch that is failing now":           {"redBranchTimers", "redBranchesOf"},
	"it goes back from the newest event, and no further than a preview looks": {"selectPreviewFloor", "selectPastEvents"},
	"it runs once in a deletion, over rows that only wait for a job":          {"dropHiddenPathReads"},
	"it takes one slice, and deletes that":                                    {"tokenLeftovers"},
	"it is only for an address with letters beyond ASCII":                     {"usersWithNonASCIIEmail"},
	"it is a chore, which keeps that table small": {
		"pruneChecks", "pruneDeletions", "pruneForgeAnswers", "pruneForgeThreads", "pruneFutureDates", "longGoneRepo", "prunePushes", "pruneIdempotencyKeys", "pruneSystemMails",
		"pruneLinkRequests", "pruneLinks", "pruneNotices", "prunePushReceipts", "pruneReplacedSecrets", "pruneSessions", "pruneTokenThreads", "pruneWebhookTallies",
	},
}

// The inbox, the badge, the poll, what is due, the sweep and the fan-out. No reason excuses these.
var hotStatements = []string{
	"selectInboxLines", "selectInboxTallies", "threadCounts", "waitingDeliveries", "dueDeliveryLanes",
	"selectSubscribers", "upsertInboxLines", "insertNotifications", "insertDeliveries",
}

func TestNoStatementScansATableThatGrows(t *testing.T) {
	t.Parallel()
	d, all := openTemporary(t), statements(t)
	var excused []string
	for _, names := range mayScan {
		excused = append(excused, names...)
	}
	for _, name := range slices.Concat(hotStatements, excused) {
		if all[name] == "" {
			t.Errorf("there is no statement %s", name)
		}
	}
	for name, statement := range all {
		scanned := slices.DeleteFunc(scannedTables(t, d, statement), func(table string) bool { return slices.Contains(smallTables, table) })
		switch isExcused := slices.Contains(excused, name) && !slices.Contains(hotStatements, name); {
		case len(scanned) > 0 && !isExcused:
			t.Errorf("%s scans %v: give it an index, or a reason in mayScan", name, scanned)
		case len(scanned) == 0 && isExcused:
			t.Errorf("%s scans nothing: take it out of mayScan", name)
		}
	}
}

func TestAScanIsNoticedWhereverItHides(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	if _, err := d.writer.Exec("DROP INDEX comments_author"); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{
		"SELECT 1 FROM comments c WHERE c.body = ?",
		"SELECT 1 FROM threads WHERE id = ? AND EXISTS (SELECT 1 FROM comments WHERE body = title)",
		"DELETE FROM people WHERE id = ?", // through the foreign key
	} {
		if got := scannedTables(t, d, statement); !slices.Contains(got, "comments") {
			t.Errorf("%s: only %v", statement, got)
		}
	}
}

var wholeStatement = regexp.MustCompile(`^(--.*\n|\n)+(SELECT|INSERT|REPLACE|UPDATE|DELETE|WITH)\b`)

// statements finds every statement of this package, generated or not, by the name of its constant.
func statements(t *testing.T) map[string]string {
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	// Constants need no imports, so the errors for those do not matter.
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("db", positions, files, nil)
	found := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		if ok && c.Val().Kind() == constant.String && name != "withPiles" && wholeStatement.MatchString(constant.StringVal(c.Val())) {
			found[name] = constant.StringVal(c.Val())
		}
	}
	return found
}

// scannedTables lists the tables that a statement walks from one end, directly or by an index.
// It reads the compiled program, since the query plan leaves out triggers and foreign keys.
func scannedTables(t *testing.T, d *DB, statement string) (tables []string) {
	t.Helper()
	rows, err := d.writer.Query("EXPLAIN "+strings.TrimSpace(statement), make([]any, 32)...)
	if err != nil {
		t.Fatalf("%v in %s", err, statement)
	}
	defer rows.Close()
	rootOfCursor := map[int]int{}
	var roots []int
	for rows.Next() {
		var opcode string
		var cursor, root int
		var rest any
		if err := rows.Scan(&rest, &opcode, &cursor, &root, &rest, &rest, &rest, &rest); err != nil {
			t.Fatal(err)
		}
		switch opcode {
		case "Init":
			clear(rootOfCursor)
		case "OpenRead", "OpenWrite", "ReopenIdx":
			rootOfCursor[cursor] = root
		case "Rewind", "Last", "Count":
			if rootOfCursor[cursor] != 0 {
				roots = append(roots, rootOfCursor[cursor])
			}
		}
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	for _, root := range roots {
		var table string
		if err := d.writer.QueryRow("SELECT tbl_name FROM sqlite_schema WHERE rootpage = ?", root).Scan(&table); err != nil {
			t.Fatal(err)
		}
		tables = append(tables, table)
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}
