import './styles.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { loadWorkspace } from './state/workspace';

void loadWorkspace();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
