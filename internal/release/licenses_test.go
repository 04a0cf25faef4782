package release_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/internal/release"
)

func TestCopyleft(t *testing.T) {
	for text, want := range map[string]string{
		"GNU GENERAL PUBLIC LICENSE\nVersion 3 ... the GNU Affero General Public License": "GPL",
		"GNU LESSER GENERAL PUBLIC LICENSE":                                               "LGPL",
		"under the terms of the GNU Affero\r\nGeneral Public License":                     "AGPL",
		"SPDX-License-Identifier: GPL-2.0-only":                                           "GPL",
		`"Secondary License" means either the GNU General Public License`:                 "",
		"MIT License": "",
	} {
		assert.Equal(t, want, release.Copyleft([]byte(text)), text)
	}
}
