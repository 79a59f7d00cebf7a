package cli

import (
	"crypto/x509"
	"os"
	"path/filepath"
	"slices"
)

// checkCertificates reads the authorities that the operator has added. Go passes over what it cannot read without a word.
func (d *doctor) checkCertificates() {
	const subject, advice = "trust", "Belfry's user must be able to read the authority's certificate, in PEM form (-----BEGIN CERTIFICATE-----)."
	if file := d.cfg.CertFile; file != "" && !holdsCertificate(file) {
		d.fail(subject, advice, "SSL_CERT_FILE: no certificate can be read from %s.", file)
	}
	if d.cfg.CertDirs == "" {
		return
	}
	var files []string
	for _, dir := range filepath.SplitList(d.cfg.CertDirs) {
		entries, _ := os.ReadDir(dir) // one that cannot be read holds no certificate
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if slices.ContainsFunc(files, holdsCertificate) {
		d.pass(subject, "Belfry also trusts the certificate authorities in %s.", d.cfg.CertDirs)
	} else {
		d.fail(subject, advice, "SSL_CERT_DIR: no certificate can be read from %s.", d.cfg.CertDirs)
	}
}

func holdsCertificate(file string) bool {
	content, err := os.ReadFile(file)
	return err == nil && x509.NewCertPool().AppendCertsFromPEM(content)
}
