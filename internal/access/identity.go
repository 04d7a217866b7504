package access

// kcp's privileged groups.
const (
	kcpAdminGroup             = "system:kcp:admin"
	logicalClusterAdminGroup  = "system:kcp:logical-cluster-admin"
	externalClusterAdminGroup = "system:kcp:external-logical-cluster-admin"
)
