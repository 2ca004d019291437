"""What the portal's and the cluster's measurements share."""
