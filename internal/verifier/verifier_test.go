package verifier

import "testing"

func TestMatches(t *testing.T) {
	for _, password := range []string{"plain", "sésame", "bell\a is not allowed by SASLprep"} {
		text, err := New(password)
		if err != nil {
			t.Fatal(err)
		}
		if !Matches(text, password) || Matches(text, password+"x") {
			t.Errorf("the verifier of %q does not tell it from another password", password)
		}
		for _, damaged := range []string{"", text[1:], text[:len(text)-4], "SCRAM-SHA-256$0" + text[len(prefix)+4:]} {
			if _, ok := Parse(damaged); ok || Matches(damaged, password) {
				t.Errorf("%q passes for a verifier", damaged)
			}
		}
	}
}
