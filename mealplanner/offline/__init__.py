"""What a browser stores so that the list, the week and the planned dishes open without a connection.

The worker is in static/js/offline. A script that changes the plan without a page load must raise
`plan-changed` on the window, and a view must not count a `web.prefetch` request as a visit.
"""
