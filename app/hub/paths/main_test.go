package paths_test

import (
	"testing"

	"belfry/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }
