import { SlickGrid } from "slickgrid";
import "slickgrid/dist/styles/css/slick.grid.css";
import "slickgrid/dist/styles/css/slick-alpine-theme.css";

const definitions = columns.map((field) => ({ field, id: field, name: field, width: 200 }));
holder.className = "slick-container";
new SlickGrid(holder, rows, definitions, { enableColumnReorder: false, frozenColumn: pinned - 1 });
