import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const columnDefs = columns.map((field, at) => ({ field, headerName: field, pinned: at < pinned }));
createGrid(holder, { columnDefs, rowData: rows });
