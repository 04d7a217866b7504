package kcp

import (
	"crypto/sha256"
	"encoding/json"
	"math/big"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// PermissionClaim is an export's request for its consumers' objects of a resource, or a
// consumer's consent to that.
type PermissionClaim struct {
	Resource schema.GroupResource
	// Identity is empty for a resource that every workspace serves.
	Identity string
	// Verbs is empty in v1alpha1, which has none.
	Verbs []string
	// LabelValue is what kcp gives a claimed object under the export's [ClaimLabel].
	LabelValue string
}

// ClaimLabel returns the key of the label that kcp puts on each object that an export
// claims. kcp's admission sets it where the workspace has accepted the claim and the
// accepted selector matches, and the virtual workspace selects by it alone.
func ClaimLabel(cluster, export string) string {
	return "claimed.internal.apis.kcp.io/" + labelHash([]byte(cluster+":"+export))
}

// OwnBindingLabelValue is what an APIBinding has under the [ClaimLabel] of the export
// that it names, unless that export claims it.
var OwnBindingLabelValue = new(big.Int).SetBytes([]byte{
	0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7,
}).Text(62)

func labelHash(text []byte) string {
	sum := sha256.Sum224(text)
	return new(big.Int).SetBytes(sum[:]).Text(62)
}

// hashedClaim is the JSON of a claim as kcp hashes it, so its order matters. A kcp
// with only v1alpha1 hashes the selectors too, and a later one has null for the verbs.
type hashedClaim struct {
	Group            string `json:"group,omitempty"`
	Resource         string `json:"resource"`
	All              bool   `json:"all,omitempty"`
	ResourceSelector []struct {
		Name      string `json:"name,omitempty"`
		Namespace string `json:"namespace,omitempty"`
	} `json:"resourceSelector,omitempty"`
	Verbs        json.RawMessage `json:"verbs,omitempty"`
	IdentityHash string          `json:"identityHash,omitempty"`
}

// ExportedClaims reads an APIExport. The labels are right only if its version is the
// newest that kcp serves.
func ExportedClaims(export []byte, version string) (claims []PermissionClaim) {
	for _, entry := range gjson.GetBytes(export, "spec.permissionClaims").Array() {
		var hashed hashedClaim
		if json.Unmarshal([]byte(entry.Raw), &hashed) != nil {
			continue
		}
		if version != "v1alpha1" {
			hashed.Verbs = json.RawMessage("null")
		}
		text, _ := json.Marshal(hashed) // What has been decoded always encodes.
		claim := readPermissionClaim(entry)
		claim.LabelValue = labelHash(text)
		claims = append(claims, claim)
	}
	return claims
}

// AcceptedClaims reads an APIBinding. They have no LabelValue.
func AcceptedClaims(binding []byte) (claims []PermissionClaim) {
	for _, entry := range gjson.GetBytes(binding, "spec.permissionClaims").Array() {
		if entry.Get("state").Str == "Accepted" {
			claims = append(claims, readPermissionClaim(entry))
		}
	}
	return claims
}

func readPermissionClaim(entry gjson.Result) PermissionClaim {
	claim := PermissionClaim{
		Resource: schema.GroupResource{Group: entry.Get("group").Str, Resource: entry.Get("resource").Str},
		Identity: entry.Get("identityHash").Str,
	}
	for _, verb := range entry.Get("verbs").Array() {
		claim.Verbs = append(claim.Verbs, verb.Str)
	}
	return claim
}
