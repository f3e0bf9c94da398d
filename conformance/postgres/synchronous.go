package postgres

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const anyStandby = "*"

// synchronous is synchronous_standby_names: a commit waits for count of the standbys. Whether it is the FIRST or ANY of
// them makes no difference to whether it can.
type synchronous struct {
	count    int
	standbys []string
}

var (
	countedList = regexp.MustCompile(`(?is)^\s*(?:first|any)?\s*(\d+)\s*\((.*)\)\s*$`)
	standbyName = regexp.MustCompile(`"(?:[^"]|"")*"|[^\s,"]+`)
)

// parseSynchronous reads a value that the server has accepted already.
func parseSynchronous(setting string) (synchronous, error) {
	var s synchronous
	list, count := setting, "1"
	if parts := countedList.FindStringSubmatch(setting); parts != nil {
		count, list = parts[1], parts[2]
	}
	for _, name := range standbyName.FindAllString(list, -1) {
		if name[0] == '"' {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		s.standbys = append(s.standbys, name)
	}
	if len(s.standbys) == 0 {
		return s, nil
	}
	var err error
	if s.count, err = strconv.Atoi(count); err != nil {
		return s, fmt.Errorf("synchronous_standby_names %q: %w", setting, err)
	}
	return s, nil
}

func (s synchronous) names(standby string) bool {
	return slices.ContainsFunc(s.standbys, func(name string) bool { return strings.EqualFold(name, standby) })
}

func (s synchronous) lists(standby string) bool { return s.names(standby) || s.names(anyStandby) }
