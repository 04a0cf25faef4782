// Package peers holds, in a folder for each, the tests against programs from
// conda-forge. They have the build tag "peers", and make test-peers runs them.
package peers
