package input

import (
	"slices"

	"belfry/app/model"
)

// ParsePermission reads a collaborator's permission.
func ParsePermission(text string) (model.Permission, error) {
	names := []string{model.Read.String(), model.Write.String(), model.Admin.String()}
	name, err := Choose("permission", text, names...)
	return model.Read + model.Permission(slices.Index(names, name)), err
}

// KindsByName has the kinds of thread by the word that addresses and watches use for them.
var KindsByName = map[string]model.ThreadKind{"issues": model.Issue, "pulls": model.Pull, "releases": model.Release, "discussions": model.Discussion, "builds": model.Build}

// ParseKinds reads a list of the kinds that can be watched.
func ParseKinds(names []string) (model.ThreadKinds, error) {
	var kinds model.ThreadKinds
	for _, name := range names {
		name, err := Choose("only", name, "issues", "pulls", "releases", "discussions", "builds")
		if err != nil {
			return 0, err
		}
		kinds |= model.ThreadKinds(KindsByName[name])
	}
	return kinds, nil
}
