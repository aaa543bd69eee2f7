// An order desk on React, MUI, Framer Motion and Recharts, whose steps are mostly animation.
import { AppBar, Button, CircularProgress, Container, createTheme, CssBaseline, ThemeProvider, Toolbar } from '@mui/material';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { lazy, StrictMode, Suspense } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes } from 'react-router';

import { Feed } from './feed.jsx';
import { Orders } from './orders.jsx';

const Detail = lazy(() => import('./detail.jsx'));
const theme = createTheme({ typography: { fontFamily: 'DejaVu Sans, sans-serif' } });

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <QueryClientProvider client={new QueryClient()}>
      <BrowserRouter>
        <ThemeProvider theme={theme}>
          <CssBaseline />
          <AppBar position="sticky">
            <Toolbar>
              <Button color="inherit" component={Link} to="/">Orders</Button>
              <Button color="inherit" component={Link} to="/feed">Feed</Button>
            </Toolbar>
          </AppBar>
          <Container>
            <Suspense fallback={<CircularProgress />}>
              <Routes>
                <Route path="/" element={<Orders />} />
                <Route path="/feed" element={<Feed />} />
                <Route path="/orders/:id" element={<Detail />} />
              </Routes>
            </Suspense>
          </Container>
        </ThemeProvider>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
