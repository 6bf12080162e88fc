// Run in the page by page.py. Returns the texts that are cut off, and the chart with the largest type.

const visible = selector => [...document.querySelectorAll(selector)]
	.filter(element => element.offsetParent && !element.closest('.ant-tabs-tabpane[aria-hidden=true]'));
const size = element => parseFloat(getComputedStyle(element).fontSize);

// Text is cut off if it reaches beyond any box around it, within its chart. So is a date on two lines.
function isCut(element) {
	const range = document.createRange();
	range.selectNodeContents(element);
	if (/^\d{4}-[\d-]+$/.test(element.innerText) && range.getBoundingClientRect().height > 2 * size(element))
		return true;
	const text = range.getBoundingClientRect();
	for (let box = element; !box.matches('.grid-row'); box = box.parentElement) {
		const {right, bottom} = box.getBoundingClientRect();
		if (getComputedStyle(box).overflow != 'visible' && (text.right > right + 1 || text.bottom > bottom + 1))
			return true;
	}
	return false;
}

const texts = visible('.chart-slice .editable-title, .chart-slice td, .chart-slice .header-line');
const largest = Math.max(...texts.map(size));

return {
	cut: texts.filter(isCut).map(element => element.innerText),
	largest: texts.filter(element => size(element) == largest).map(element => element.closest('.chart-slice').dataset.testChartName),
};
