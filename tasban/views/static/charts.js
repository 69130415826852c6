// Draw plotly figures with one copy of plotly.js for the whole page.

const PLOT_CONFIG = { staticPlot: true, displayModeBar: false };

function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

function loadPlotly(plotlyUrl) {
  window.tasbanPlotly ??= (async () => {
    const early = document.getElementById("tasban-plotly");
    if (early && window.Plotly) return window.Plotly;
    const theirs = window.Plotly;
    await loadScript(await plotlyUrl());
    const ours = window.Plotly;
    window.Plotly = theirs ?? ours;
    return ours;
  })().catch((error) => {
    window.tasbanPlotly = undefined;
    throw error;
  });
  return window.tasbanPlotly;
}

// Figures are laid out for 16 px type, and scaled with the page's, so that they read from afar.
function placeChart(holder, figure) {
  const scale = parseFloat(getComputedStyle(holder).fontSize) / 16;
  return { holder, figure, scale, width: Math.floor(holder.clientWidth / scale) };
}

async function drawChart(Plotly, { holder, figure, scale, width }) {
  const drawn = JSON.stringify([figure, scale, width]);
  if (!width || holder.drawn === drawn) return;
  holder.drawn = drawn;
  const plot = holder.firstChild ?? holder.appendChild(document.createElement("div"));
  plot.style.transform = `scale(${scale})`;
  const { data, layout } = structuredClone(figure);
  await Plotly.react(plot, data, { ...layout, width }, PLOT_CONFIG);
}

async function drawCharts(root, figures, plotlyUrl) {
  const holders = [...root.querySelectorAll("[data-chart]")];
  if (!holders.length) return;
  for (const holder of holders) {
    holder.style.height = `${figures()[holder.dataset.chart].layout.height / 16}em`;
  }
  const Plotly = await loadPlotly(plotlyUrl);
  const placed = holders
    .filter((holder) => holder.isConnected && holder.dataset.chart in figures())
    .map((holder) => placeChart(holder, figures()[holder.dataset.chart]));
  await Promise.all(placed.map((chart) => drawChart(Plotly, chart)));
}
