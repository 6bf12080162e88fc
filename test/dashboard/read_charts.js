// Run in the page by page.py. Returns what each chart of the present tab shows, by its title, or null until all are drawn.

// A plot is a canvas, so its points come from the ECharts object that painted it. Superset keeps
// that in a React ref and offers no other way to it.
function painterOf(element) {
	const key = Object.keys(element).find(name => /^__react(InternalInstance|Fiber)/.test(name));
	for (let fiber = element[key]; fiber; fiber = fiber.return)
		for (let hook = fiber.memoizedState; hook; hook = hook.next)
			if (hook.memoizedState?.current?.getOption)
				return hook.memoizedState.current;
}

function plot(element) {
	const painter = painterOf(element);
	if (!painter?.getOption() || !painter.getZr().animation.isFinished())
		return undefined;
	return painter.getOption().series.flatMap(series => series.data
		.filter(([, y]) => y != null)
		.map(([x, y]) => [series.name, x, y]));
}

function shown(chart) {
	const find = selector => chart.querySelector(selector);
	if (find('.loading'))
		return undefined;
	if (find('[role=alert]'))
		return 'error: ' + find('[role=alert]').innerText;
	if (find('[_echarts_instance_]'))
		return plot(find('[_echarts_instance_]'));
	if (find('.ant-empty, .dt-no-results'))
		return [];
	// Superset measures a table in an invisible copy.
	const rows = [...chart.querySelectorAll('tbody tr')].filter(row => row.checkVisibility({visibilityProperty: true}));
	if (rows.length)
		return rows.map(row => [...row.cells].map(cell => cell.innerText));
}

const charts = [...document.querySelectorAll('.dashboard-component-chart-holder')]
	.filter(holder => !holder.closest('.ant-tabs-tabpane[aria-hidden=true]'))
	.map(holder => [holder.querySelector('.header-title')?.textContent, shown(holder)]);

// The notices are above the tabs.
return charts.length > 1 && charts.every(([, figures]) => figures !== undefined) ? Object.fromEntries(charts) : null;
