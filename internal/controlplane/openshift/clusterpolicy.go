package openshift

func clusterPolicyController(p *plane) {
	main := openShiftController(p, "cluster-policy-controller", controllerConfigDir)
	electIn(&main, "openshift-kube-controller-manager")
	p.runController(main, openShiftControllerManagerVolumes(p)...)
}
