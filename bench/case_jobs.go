package main

import "slices"

const newJob = `{"schedule": "30 8 * * 1-5", "timezone": "America/New_York", "preset_name": "desk"}`

// manyJobs reads schedules. Each job has a month of firings, and the oldest as many as there are jobs.
var manyJobs = surveyCase("jobs", survey{subject: "jobs", usual: 1000, fill: fillJobs, visits: slices.Concat(
	within(atOnce,
		page("/", "Morning desk"), page("/schedules", "Morning desk"), page("/schedules?before=job-100", "job-99"), page("/schedules/job-1", "Morning desk"),
		page("/schedules/job-1/firings/1", "AAPL"), page("/schedules/job-1/edit", "Morning desk"), page("/schedules/new", "Desk workload"),
		page("/schedules/delivery", "Delivery"),
		api("/scheduled-runs", "Morning desk"), api("/scheduled-runs?status=failed", "[]"), api("/scheduled-runs/job-1", "last_verdict"),
		api("/scheduled-runs/job-1/firings?limit=50", "completed"), api("/scheduled-runs/job-1/firings/1", "AAPL"),
		api("/scheduled-runs/playbooks", "premarket-brief"), api("POST /scheduled-runs/preview", "times").with(`{"schedule": "30 8 * * 1-5", "calendar": "NYSE"}`),
		api("POST /scheduled-runs/job-2/pause", "job-2"), api("POST /scheduled-runs/job-2/resume", "job-2"), api("/metrics", "scheduler_overdue"),
		tool("list_schedules", `{}`, "Morning desk"), api("POST /scheduled-runs", "desk").with(newJob), tool("create_schedule", newJob, "desk").as("create_schedule"),
		command("list", "desk"),
	),
	// Saving a team checks it against each job that runs it.
	[]visit{api("PUT /swarm/presets/desk", "desk").with(`{"yaml": {json:desk.yaml}}`)},
)})
