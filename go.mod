module github.com/gkekit/gkekit

go 1.26
