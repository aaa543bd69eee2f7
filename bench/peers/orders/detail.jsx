import { Accordion, AccordionDetails, AccordionSummary, Box, Skeleton, Tab, Tabs, Typography } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { motion } from 'framer-motion';
import { useState } from 'react';
import { useParams } from 'react-router';
import { Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';

import { get } from './api.js';

const SALES = [3, 7, 4, 9, 6, 12].map((count, month) => ({ month: `M${month}`, count }));

export default function Detail() {
  const { id } = useParams();
  const [tab, setTab] = useState(0);
  const { data: order } = useQuery({ queryKey: ['order', id], queryFn: () => get(`/orders/${id}`) });
  if (!order) return <Skeleton height={200} />;
  return (
    <motion.div initial={{ opacity: 0, y: 30 }} animate={{ opacity: 1, y: 0 }} transition={{ type: 'spring' }}>
      <Typography variant="h4">Order {order.id} for {order.customer}</Typography>
      <Tabs value={tab} onChange={(event, chosen) => setTab(chosen)}><Tab label="Summary" /><Tab label="Chart" /></Tabs>
      {tab === 0 ? (
        <Accordion>
          <AccordionSummary>Shipping</AccordionSummary>
          <AccordionDetails>Ships to 1 Main St, total ${order.total}</AccordionDetails>
        </Accordion>
      ) : (
        <Box sx={{ height: 300 }}>
          <ResponsiveContainer>
            <LineChart data={SALES}><XAxis dataKey="month" /><YAxis /><Tooltip /><Line dataKey="count" type="monotone" /></LineChart>
          </ResponsiveContainer>
        </Box>
      )}
    </motion.div>
  );
}
