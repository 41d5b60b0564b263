import { DialogHost } from '../ui/dialogs';
import { Toaster } from '../ui/Toaster';

export const App = () => (
  <main className="h-full">
    <DialogHost />
    <Toaster />
  </main>
);
