package mysql

import (
	"strconv"
	"strings"

	gomysql "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// executed is the set of transactions that a server has logged, if it gives them GTIDs.
type executed struct {
	hasGTIDs bool
	set      string
	count    int64
}

func readExecuted(s *session) (e executed, err error) {
	query, count := "SELECT @@gtid_mode, @@global.gtid_executed", countMySQLTransactions
	if s.mariaDB {
		query, count = "SELECT 'ON', @@global.gtid_binlog_pos", countMariaDBTransactions
	}
	err = s.each(query, func(r row) {
		if r.text(0) == "ON" {
			e = executed{hasGTIDs: true, set: r.text(1), count: count(r.text(1))}
		}
	})
	return e, err
}

// countMySQLTransactions reads "uuid:1-5:7:tag:1-2,uuid:3".
func countMySQLTransactions(set string) (count int64) {
	for server := range strings.SplitSeq(set, ",") {
		for _, interval := range strings.Split(server, ":")[1:] {
			from, to, isRange := strings.Cut(interval, "-")
			if !isRange {
				to = from
			}
			if first := wholeNumber(from); first > 0 {
				count += wholeNumber(to) - first + 1
			}
		}
	}
	return count
}

// countMariaDBTransactions reads "domain-server-sequence,domain-server-sequence".
func countMariaDBTransactions(position string) (count int64) {
	for domain := range strings.SplitSeq(position, ",") {
		count += wholeNumber(domain[strings.LastIndexByte(domain, '-')+1:])
	}
	return count
}

// wholeNumber is 0 for any other text.
func wholeNumber(text string) int64 {
	number, _ := strconv.ParseInt(text, 10, 64)
	return number
}

// A streamEnd is where a follower starts.
type streamEnd struct {
	executed
	file gomysql.Position // only without GTIDs, since asking for it takes one more privilege
}

func readStreamEnd(s *session) (end streamEnd, err error) {
	logging := false
	if err := s.each("SELECT @@log_bin", func(r row) { logging = r.number(0) != 0 }); err != nil {
		return end, err
	}
	if !logging {
		return end, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the MySQL server keeps no binary log").
			WithHint("FOLLOW needs log_bin. Checks at the interval work without it.")
	}
	if end.executed, err = readExecuted(s); err != nil || end.hasGTIDs {
		return end, err
	}
	position := func(r row) { end.file = gomysql.Position{Name: r.text(0), Pos: uint32(r.number(1))} }
	if err = s.each("SHOW BINARY LOG STATUS", position); errorCode(err) == gomysql.ER_PARSE_ERROR { // before 8.2
		err = s.each("SHOW MASTER STATUS", position)
	}
	return end, err
}

func (e streamEnd) start(syncer *replication.BinlogSyncer, flavor string) (*replication.BinlogStreamer, error) {
	if !e.hasGTIDs {
		return syncer.StartSync(e.file)
	}
	set, err := gomysql.ParseGTIDSet(flavor, e.set)
	if err != nil {
		return nil, err
	}
	return syncer.StartSyncGTID(set)
}
