package console_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

var screenshots = flag.String("screenshots", "", "a `folder` for a picture of each page that the browser checks")

// lowContrast lists the text whose contrast with its background is below WCAG's 4.5.
const lowContrast = `(() => {
	const channels = color => color.match(/[\d.]+/g).map(Number)
	const luminance = color => channels(color).slice(0, 3).map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05)
	const background = e => (color => channels(color)[3] === 0 ? background(e.parentElement) : color)(getComputedStyle(e).backgroundColor)
	return [...document.querySelectorAll('body *')].filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()))
		.filter(e => Math.abs(Math.log(luminance(getComputedStyle(e).color) / luminance(background(e)))) < Math.log(4.5)).map(e => e.textContent)
})()`

// offScreen lists the values, and the parts of a chart, that cannot be seen without scrolling sideways.
const offScreen = `[...document.querySelectorAll('td, dd, svg text, svg path, nav a')].filter(e => e.checkVisibility())
	.filter(e => e.getBoundingClientRect().left < 0 || e.getBoundingClientRect().right > innerWidth).map(e => e.outerHTML)`

type visit struct {
	*testserver.Browser
	t     *testing.T
	pages int
}

func (v *visit) expect(expression, want string) {
	v.t.Helper()
	if got := v.Evaluate(expression); got != want {
		v.t.Errorf("on %s, %.80s is %q, want %q", v.Evaluate("location"), expression, got, want)
	}
}

func (v *visit) expectTexts(selector string, want ...string) {
	v.t.Helper()
	v.expect(`[...document.querySelectorAll('`+selector+`')].map(e => e.innerText.trim()).join('\n')`, strings.Join(want, "\n"))
}

// inspect checks what must hold of every page, on a desk in the light and on a phone in the dark.
func (v *visit) inspect() {
	v.t.Helper()
	v.pages++
	for _, view := range []struct {
		width              int
		scheme, background string
	}{{390, "dark", "rgb(15, 19, 26)"}, {1280, "light", "rgb(245, 246, 248)"}} {
		v.Emulate(view.width, 900, view.scheme)
		v.expect("getComputedStyle(document.body).backgroundColor", view.background)
		v.expect("document.documentElement.scrollWidth <= innerWidth", "true")
		v.expect(offScreen, "")
		v.expect(lowContrast, "")
		if *screenshots != "" {
			must(v.t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%d-%s.png", v.pages, view.scheme)), v.Screenshot(), 0o644))
		}
	}
	v.expect("document.querySelectorAll('script, main img').length", "0")
	v.expect("performance.getEntriesByType('resource').filter(r => !r.name.startsWith(location.origin)).length", "0")
	if complaints := v.Complaints(); len(complaints) > 0 {
		v.t.Errorf("on %s, the browser logged %q", v.Evaluate("location"), complaints)
	}
}

func TestInChromium(t *testing.T) {
	f := start(t).withSource().withTopology().withParameters()
	v := &visit{Browser: testserver.StartBrowser(t), t: t}
	v.Open(f.url)
	v.inspect()
	v.expectTexts(".tiles strong", "1", "0", "1", "1", "1")

	v.Follow(`//nav//a[.="Sources"]`)
	v.inspect()
	v.Follow(`//*[@id="subsources"]//a`)
	v.inspect()
	v.expectTexts("h1 span", hostile, "outdated", "breaking")
	v.expectTexts("#changes del", "<img src=x> text", "old_name", "total integer")
	v.expectTexts("#changes ins", "new_name", "total bigint")
	v.expect("document.querySelector('#changes pre').checkVisibility()", "false")
	v.Click(`//*[@id="changes"]//summary`)
	v.expect("document.querySelector('#changes pre').innerText.includes('FROM mz_internal.mz_source_schema_changes')", "true")

	v.Follow(`//nav//a[.="Conformance"]`)
	v.expectTexts("#offenders .badge", "wait")
	v.Follow(`//a[.="As requested"]`)
	v.inspect()
	v.expectTexts("#offenders .badge", "never", "wait")
	v.expect("['svg .chosen', 'svg line'].map(s => Math.round(document.querySelector(s).getBoundingClientRect().width / 10))", "108,108")
	v.Type(`//input[@name="q"]`, "<SCRIPT>")
	v.Follow(`//button`)
	v.expectTexts(".switch [aria-current]", "As requested")
	v.expectTexts("#conforming td a", `public."<script>"`)
	v.Follow(`//*[@id="offenders"]//td/a`)
	v.inspect()
	v.expectTexts("h1 span", `public."`+hostile+`"`, "wait")
	v.expect("[...document.querySelectorAll('#replicas tr:nth-child(3) .pips i')].map(e => e.className)", "healthy,missing")

	v.Follow(`//nav//a[.="Parameters"]`)
	v.inspect()

	// Had a name become markup, the policy would still have stopped it.
	v.expect("(document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'})), window.ran)", "undefined")
	if complaints := strings.Join(v.Complaints(), "\n"); !strings.Contains(complaints, "Content Security Policy") {
		t.Errorf("an inline script drew no complaint: %q", complaints)
	}
}
