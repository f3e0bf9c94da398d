package cli

import "testing"

func TestByteSize(t *testing.T) {
	for text, want := range map[string]string{
		"512MiB": "512MiB", "2048 mb": "2GiB", "1000": "1000B", "0": "", "-1MB": "", "1.5GB": "", "MB": "", "1XB": "", "9999999999TB": "",
	} {
		var size byteSize
		if err := size.Set(text); (err != nil) != (want == "") || err == nil && size.String() != want {
			t.Errorf("%q gave %s, %v; want %q", text, &size, err, want)
		}
	}
}
