package gitlab

import (
	"context"
	"slices"
	"strconv"

	"belfry/app/forge"
	"belfry/app/model"
)

const sizesQuery = `query($project: ID!, $iids: [String!]) { project(fullPath: $project) {
	mergeRequests(iids: $iids) { nodes { iid diffStatsSummary { fileCount additions deletions } } }
} }`

// GitLab may have to compute each size, and gives up on a query that takes long.
const sizesPerQuery = 25

type sizesAnswer struct {
	MergeRequests struct {
		Nodes []struct {
			IID     string `json:"iid"`
			Summary struct {
				Files     int64 `json:"fileCount"`
				Additions int64 `json:"additions"`
				Deletions int64 `json:"deletions"`
			} `json:"diffStatsSummary"`
		} `json:"nodes"`
	} `json:"mergeRequests"`
}

// addSizes fills in the sizes of the open merge requests among the threads.
func (a *API) addSizes(ctx context.Context, repo forge.Repo, threads []forge.Thread) error {
	var iids []string
	byIID := map[string]*forge.Thread{}
	for i, thread := range threads {
		if thread.Kind == model.Pull && thread.State == model.Open {
			iid := strconv.FormatInt(thread.Number, 10)
			iids, byIID[iid] = append(iids, iid), &threads[i]
		}
	}
	for chunk := range slices.Chunk(iids, sizesPerQuery) {
		answer, err := queryProject[sizesAnswer](ctx, a, sizesQuery, variables{Project: repo.FullName, IIDs: chunk})
		if err != nil {
			return err
		}
		for _, node := range answer.MergeRequests.Nodes {
			if thread := byIID[node.IID]; thread != nil {
				thread.Size = model.Size(node.Summary)
			}
		}
	}
	return nil
}
