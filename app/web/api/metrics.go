package api

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"belfry/app/config"
	"belfry/app/model"
)

// getMetrics gives Prometheus the figures of the status page. They are read from
// the database at each scrape, so a restart resets none of them.
func (h opsHandlers) getMetrics(r *request) error {
	status, err := h.ops.Status(r.Ctx)
	if err != nil {
		return err
	}
	g := gauges{prometheus.NewRegistry()}
	g.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	g.set("build_info", "Always 1.", prometheus.Labels{"version": config.Version()}, 1)
	g.set("runner_up", "1 while every queue is being run.", nil, oneIf(h.checkJobs() == nil))
	for _, traffic := range status.Traffic {
		g.setTraffic(traffic, h.now())
	}
	g.set("webhooks_probed", "Webhooks whose breaker is open.", nil, status.ProbedWebhooks)
	g.set("webhooks_disabled", "Webhooks that Belfry switched off.", nil, status.DisabledWebhooks)
	g.set("database_size_bytes", "The size of the database.", nil, status.Storage.Size)
	g.set("database_reusable_bytes", "The part of the database that pruning has freed.", nil, status.Storage.Reusable)
	g.set("database_wal_bytes", "The size of the write-ahead log.", nil, status.Storage.WAL)
	g.set("disk_free_bytes", "Free space on the database's disk.", nil, status.Storage.DiskFree)
	promhttp.HandlerFor(g, promhttp.HandlerOpts{}).ServeHTTP(r.Response(), r.Request())
	return nil
}

type gauges struct{ *prometheus.Registry }

func (g gauges) set(name, help string, labels prometheus.Labels, value int64) {
	gauge := prometheus.NewGauge(prometheus.GaugeOpts{Namespace: "belfry", Name: name, Help: help, ConstLabels: labels})
	gauge.Set(float64(value))
	g.MustRegister(gauge)
}

func (g gauges) setTraffic(t model.Traffic, now model.Time) {
	channel := prometheus.Labels{"channel": t.Name}
	g.set("deliveries_queued", "Deliveries that are due or being retried.", channel, t.Queued)
	g.set("oldest_queued_seconds", "How long the oldest of them has waited.", channel, int64(now.Sub(t.QueuedSince.Earlier(now)).Seconds()))
	g.set("deliveries_planned", "Deliveries held for someone's hours, a batch or a digest.", channel, t.Planned)
	g.set("deliveries_sent_24h", "Deliveries that succeeded in the last 24 hours.", channel, t.Sent)
	g.set("deliveries_failed_24h", "Deliveries that were given up in the last 24 hours.", channel, t.Failed)
	g.set("channel_failing", "1 while every attempt on the channel fails.", channel, oneIf(t.Health >= model.TrafficFailing))
	g.set("channel_down", "1 while the channel's server is down and only probed.", channel, oneIf(t.Fault.IsDown()))
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
