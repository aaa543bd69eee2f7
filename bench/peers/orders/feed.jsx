import { Card, CardContent } from '@mui/material';
import { useInfiniteQuery } from '@tanstack/react-query';
import { motion } from 'framer-motion';
import { useEffect, useRef } from 'react';

import { get } from './api.js';

export function Feed() {
  const { data, fetchNextPage, hasNextPage } = useInfiniteQuery({
    queryKey: ['feed'],
    initialPageParam: 0,
    queryFn: ({ pageParam }) => get(`/feed?page=${pageParam}`),
    getNextPageParam: (last, pages) => (pages.length < 2 ? pages.length : undefined),
  });
  const end = useRef();
  useEffect(() => {
    if (!data) return;
    const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && hasNextPage && fetchNextPage());
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [data]);
  return (
    <>
      {data?.pages.flat().map(({ id, title }) => (
        <motion.div key={id} initial={{ opacity: 0 }} whileInView={{ opacity: 1 }} viewport={{ once: true }}>
          <Card sx={{ my: 2 }}>
            <CardContent>{title}<br /><img loading="lazy" width="80" height="40" src={`/picture.svg?${id}`} alt="" /></CardContent>
          </Card>
        </motion.div>
      ))}
      <div ref={end}>End</div>
    </>
  );
}
