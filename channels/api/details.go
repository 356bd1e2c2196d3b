package api

var detailRoutes = []Route{}
