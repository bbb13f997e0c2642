import DataGrid from "react-data-grid";
import "react-data-grid/lib/styles.css";
import { createRoot } from "react-dom/client";

const definitions = columns.map((key, at) => ({ key, name: key, width: 200, frozen: at < pinned }));
createRoot(holder).render(<DataGrid columns={definitions} rows={rows} style={{ height: "100%" }} />);
