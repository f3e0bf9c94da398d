package doctest

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	inlineCode  = regexp.MustCompile("`[^`]*`")
	localLink   = regexp.MustCompile(`\]\(([^):]+)\)`)
	notInAnchor = regexp.MustCompile(`[^\p{L}\d _-]`)
)

func (p page) links() (targets []string) {
	for _, line := range p.prose {
		for _, match := range localLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(line, ""), -1) {
			targets = append(targets, match[1])
		}
	}
	return targets
}

func (p page) hasAnchor(anchor string) bool {
	return slices.ContainsFunc(p.prose, func(line string) bool {
		words := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
		return strings.HasPrefix(line, "#") && strings.ReplaceAll(words, " ", "-") == anchor
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	linked := map[string]bool{"README.md": true}
	for _, name := range pageNames(t) {
		for _, link := range readPage(t, name).links() {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(path.Join(root, target)); err != nil || anchor != "" && !readPage(t, target).hasAnchor(anchor) {
				t.Errorf("%s links to %s, which does not exist", name, link)
			}
			linked[target] = linked[target] || target != name
		}
	}
	for _, name := range pageNames(t) {
		if !linked[name] {
			t.Errorf("no other page links to %s", name)
		}
	}
}
