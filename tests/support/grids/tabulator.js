import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";

const definitions = columns.map((field, at) => ({ field, title: field, width: 200, frozen: at < pinned }));
new TabulatorFull(holder, { columns: definitions, data: rows, height: holder.clientHeight });
